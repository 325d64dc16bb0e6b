//! The `ludogate` command.

fn main() -> std::process::ExitCode {
    ludogate::main()
}
