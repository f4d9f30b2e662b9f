//! The `radixel` command.

fn main() -> std::process::ExitCode {
    radixel_cli::main()
}
