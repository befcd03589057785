"""The rules of the game, in pure Python: no Django, clock or chance."""
