"""What the steps are. Free of Django, so that the tool that makes them is too."""
