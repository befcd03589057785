"""Eight leagues, each with its computer: the rule, a player's weeks, the tables and their page."""
