use super::*;

fn ask(session: &mut Session, request: Value) -> Value {
    serde_json::from_str(&session.answer(&request.to_string())).unwrap()
}

fn session() -> Session {
    Session::new(|_, _| {})
}

#[test]
fn a_complaint_about_rules_has_its_line() {
    let rules =
        "title = 'Mine'\ngrid = '3x3'\nline = 3\n\n[moves]\nplace = 'anywhere'\n\n[end]\nline = 'win'\n";
    for (right, wrong, line) in [
        ("'3x3'", "'3y3'", 2),
        ("line = 3", "line = 7", 3),
        ("'anywhere'", "'somewhere'", 6),
        ("line = 'win'", "line = 'wim'", 9),
        ("title = 'Mine'", "title = Mine", 1),
        ("place =", "plaice =", 6),
    ] {
        let mut session = session();
        session.give("rules.toml".into(), rules.replace(right, wrong).into());
        let reply = ask(&mut session, json!({"job": "open_game", "file": "rules.toml"}));
        assert_eq!(reply["refused"]["line"], line, "{reply}");
    }
}

#[test]
fn the_lamps_follow_the_files_and_not_the_design() {
    let mut session = session();
    session.give("and.csv".into(), "a,b,,y\n0,0,,0\n0,1,,0\n1,0,,0\n1,1,,1\n".into());
    let order = json!({"design": "table", "file": "and.csv"});
    let made = ask(&mut session, json!({"job": "make", "order": order, "product": "rom_board"}));
    assert_eq!(made["done"]["result"]["checked"]["verdict"], "passed", "{made}");
    let with_both_on = |session: &mut Session| {
        ask(session, json!({"job": "open_machine"}));
        ask(session, json!({"job": "set_switches", "positions": [1, 1]}))["done"]["result"].clone()
    };
    let right = with_both_on(&mut session);
    assert_eq!(json!([right["lit"], right["roms"][0]["address"]]), json!([[true], 3]));

    session.made.as_mut().unwrap().folder.files.get_mut("table.bin").unwrap()[3] = 0x5A;
    let damaged = with_both_on(&mut session);
    assert_eq!(json!([damaged["lit"], damaged["roms"][0]["data"]]), json!([[false], 0x5A]));
}
