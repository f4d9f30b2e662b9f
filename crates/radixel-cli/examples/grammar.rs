//! Lists every command, stage, flag, choice and default, for `cargo xtask api`.

use clap::{Arg, Command};

fn main() {
    for (mut grammar, name) in radixel_cli::grammars().into_iter().zip(["radixel", "stage"]) {
        grammar.build();
        print_command(name, &grammar);
    }
}

fn print_command(path: &str, command: &Command) {
    println!("{path}");
    let is_own = |argument: &&Arg| {
        argument.get_id() != "help" && !(argument.is_global_set() && path.contains(' '))
    };
    command
        .get_arguments()
        .filter(is_own)
        .for_each(|argument| println!("{path} {}", described(argument)));
    for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help") {
        print_command(&format!("{path} {}", inner.get_name()), inner);
    }
}

fn described(argument: &Arg) -> String {
    let mut words = vec![argument.to_string()];
    words.extend(
        argument
            .get_short_and_visible_aliases()
            .into_iter()
            .flatten()
            .map(|short| format!("or -{short}")),
    );
    words.extend(
        argument.get_all_aliases().into_iter().flatten().map(|alias| format!("or --{alias}")),
    );
    words.extend(argument.get_env().map(|name| format!("or ${}", name.display())));
    if argument.get_action().takes_values() {
        for choice in argument.get_possible_values() {
            words.extend(choice.get_name_and_aliases().map(|name| format!("={name}")));
        }
        words.extend(
            argument
                .get_default_values()
                .iter()
                .map(|value| format!("default {}", value.display())),
        );
    }
    words.extend(argument.is_required_set().then(|| "required".into()));
    words.join(" ")
}
