"""Who is behind a request or a socket, and their preferences."""
