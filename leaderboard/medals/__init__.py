"""A daily's results against the computers' times: medals, and confirmed results."""
