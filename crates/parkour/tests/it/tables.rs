//! The `[difficulties]` and `[themes]` tables.

use chunkwright_parkour::Config;

fn read(text: &str) -> Result<Config, String> {
    toml::from_str(text).map_err(|error| error.to_string())
}

fn counts(config: &Config) -> Vec<(&str, usize)> {
    config.difficulties.iter().map(|(id, it)| (id.as_str(), it.jumps().len())).collect()
}

#[test]
fn the_stock_difficulties_have_16_32_and_43_jumps() {
    assert_eq!(counts(&Config::default()), [("easy", 16), ("normal", 32), ("hard", 43)]);
}

#[test]
fn the_config_adds_and_replaces() {
    let config = read(
        "difficulties.Wide = { max-sideways = 2000000000, max-forward = 2, min-rise = 1, max-rise = 9 }
         difficulties.easy.max-rise = 0
         themes.gold.blocks = ['Gold_Block', 'oak_log[axis=x]']
         themes.wool = { blocks = ['red_wool'], icon = 'Shears' }",
    );
    let config = config.unwrap();
    assert_eq!(counts(&config), [("easy", 12), ("normal", 32), ("hard", 43), ("wide", 5)]);
    let icons = ["gold", "WOOL"].map(|name| config.themes.get(name).unwrap().1.icon());
    assert_eq!(icons, ["minecraft:gold_block", "minecraft:shears"]);
}

#[test]
fn the_first_choice_that_exists_wins_and_else_the_default() {
    let Config { difficulties, themes, .. } = Config::default();
    let chosen = |choices| difficulties.choose(choices).0.as_str();
    assert_eq!(chosen(&[Some("hard"), Some("easy")]), "hard");
    assert_eq!(chosen(&[Some("gone"), Some("easy")]), "easy");
    assert_eq!(chosen(&[None, Some("gone")]), "normal");
    assert_eq!(themes.choose(&[]).0.as_str(), "stone");
}

#[test]
fn a_bad_entry_is_an_error_that_names_it() {
    for (text, cause) in [
        ("difficulties.odd = { min-rise = 2, max-rise = 3 }", "`odd`: its ranges leave no jump"),
        ("difficulties.odd = { min-forward = 6, max-forward = 9 }", "leave no jump"),
        ("difficulties.odd = { min-forward = 4, max-forward = 2 }", "leave no jump"),
        ("difficulties.odd.min-rise = -65", "limit, which is -64"),
        ("difficulties.odd.max-froward = 3", "max-froward"),
        ("difficulties.'a b' = {}", "cannot be a name"),
        ("themes.odd.blocks = []", "`odd`: it has no blocks"),
        ("themes.odd.blocks = ['stoen']", "stoen"),
        ("themes.odd.blocks = ['water']", "`water` is not a solid block"),
        ("themes.odd = { blocks = ['stone'], icon = 'nothing' }", "`nothing` is not an item"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
