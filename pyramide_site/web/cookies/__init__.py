"""Gives the site's cookies names of its own, since a browser shares cookies between ports.

The rest of the site knows only the plain names, such as `sessionid`. See docs/protocol.md.
"""
