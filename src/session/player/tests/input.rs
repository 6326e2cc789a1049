use super::*;

/// Resets the mouse, and reads its motion counters for ever.
const STEERING: &[u8] = b"\x31\xC0\xCD\x33\xB8\x0B\x00\xCD\x33\xEB\xF9";
/// The same, but it reads the position.
const POINTING: &[u8] = b"\x31\xC0\xCD\x33\xB8\x03\x00\xCD\x33\xEB\xF9";

#[test]
fn a_button_gets_a_key_from_the_keyboard_on_the_screen_and_keeps_it() {
    use PadButton::*;
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("t.zip");
    play.tap(&[X, Select]);
    play.click("Keys");
    play.click("Pad B");
    play.click(" Z ");
    play.expect("Z │");
    play.tap(&[B, B, B]);
    play.expect_only("z");
    play.close();
    let mut play = home.play("t.zip");
    play.tap(&[B, Select]);
    play.keys("k Enter Enter Down Right Enter");
    play.expect_only("z1");
    play.keys("Ctrl+F12 k Enter Enter");
    play.click(" Shift ");
    play.click(" Z ");
    play.expect_only("z1Z");
}

#[test]
fn the_button_that_leaves_the_menu_does_not_reach_the_program() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("t.zip");
    play.tap(&[PadButton::Select]);
    play.set_pad(Some(Pad::default().with(PadButton::A, true)));
    assert!(play.player.menu.is_none() && !play.session.machine.has_key_down());
    assert_eq!(play.session.machine.pad(), Some(Pad::default()));
    play.set_pad(None);
    assert_eq!(play.session.machine.pad(), None);
}

#[test]
fn a_click_captures_the_mouse_only_for_a_program_that_steers_by_motion() {
    let home = Home::new();
    for (program, steers) in [(STEERING, true), (POINTING, false)] {
        home.zip("m.zip", &[("M.COM", program)]);
        let mut play = home.play("m.zip");
        play.click_at(MousePosition::default(), Button::Left);
        assert_eq!(play.player.captures_mouse(), steers);
        play.click_at(MousePosition::default(), Button::Middle);
        assert_eq!((play.player.menu.is_some(), play.player.captures_mouse()), (steers, false));
    }
    home.play("m.zip").keys("Ctrl+Shift+F7");
    let mut play = home.play("m.zip");
    play.click_at(MousePosition::default(), Button::Left);
    assert!(play.player.captures_mouse());
}

#[test]
fn the_corner_leads_to_the_menu_while_a_program_uses_the_mouse() {
    let home = Home::new();
    home.zip("m.zip", &[("M.COM", POINTING)]);
    let mut play = home.play("m.zip");
    play.keys("a");
    play.click_at(MousePosition::of_cell(75, 0, (80, 25)), Button::Left);
    assert!(play.player.menu.is_none());
    play.click_at(MousePosition { x: u16::MAX, y: 0 }, Button::Left);
    assert!(play.player.menu.is_some());
}
