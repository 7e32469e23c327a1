from pybash.cli.main import main

raise SystemExit(main())
