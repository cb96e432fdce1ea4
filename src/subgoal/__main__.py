"""`python -m subgoal`."""

from subgoal.cli.main import main

main()
