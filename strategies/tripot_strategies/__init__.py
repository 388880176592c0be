"""The strategies that ship with Tripot. They are found through entry points."""
