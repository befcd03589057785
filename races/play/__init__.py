"""Starting, following and settling races."""
