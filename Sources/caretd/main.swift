import CaretCLI
import CaretSystem

Process.exit(CommandLineTool.run(Process.arguments))
