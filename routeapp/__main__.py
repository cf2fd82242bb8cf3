"""`python -m routeapp`."""

from routeapp.cli import main

main()
