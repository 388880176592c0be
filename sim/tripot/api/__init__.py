"""One function a command. Each imports what it needs only when it is called."""
