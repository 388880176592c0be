"""What a hand or a throw is worth. Public: `cards`, `poker` and `dice`."""
