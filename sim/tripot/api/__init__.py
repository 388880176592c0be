"""One function a command. Each imports what it needs only when it is called."""

from tripot.console.progress import say_compiling
from tripot_evaluators.notices import on_compile

on_compile.append(say_compiling)
