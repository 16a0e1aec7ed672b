import CaretCLI
import CaretSystem

Process.exit(CommandLineTool.run(Array(CommandLine.arguments.dropFirst())))
