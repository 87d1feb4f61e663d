from rewritedbg.cli import main

main()
