from ullgram.cli import main

main()
