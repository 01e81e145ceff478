from mlstudio.cli import main

raise SystemExit(main())
