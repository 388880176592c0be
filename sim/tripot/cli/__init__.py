"""The `tripot` command."""


def main() -> None:
    """Everything is imported in here, so that an early Ctrl-C is answered too."""
    try:
        from tripot.cli.launch import launch

        launch()
    except KeyboardInterrupt:
        from tripot.cli.interrupts import stop_now

        stop_now()
