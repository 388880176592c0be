"""A designer's file, made into a game. Its public names are in `tripot.kit`."""

_OPTIONS = {
    "roles": "A game with roles: those of the seats, such as masons,farmers or any,masons. By "
    "default, they are dealt"
}
