"""What stands between the server and the apps' views."""
