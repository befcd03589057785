"""The checks of `pyramidekabale doctor`. None of them changes the site."""
