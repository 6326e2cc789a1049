//! The site in a Chromium with a window, with keys and a mouse from the X server. A headless one has no shortcuts
//! of its own and no dead keys.

use crate::display::Display;
use crate::visit::Visit;
use serde_json::json;

/// Shows each key that it reads. Like an editor, it drops one that it reads while Ctrl or Alt is down.
const EDITOR: &str = "org 100h
    mov al, '>'
    show: int 29h
    read: mov ah, 0
    int 16h
    mov bl, al
    mov ah, 2
    int 16h
    test al, 0Ch
    jnz read
    mov al, bl
    jmp show";

/// Uses the mouse, and counts in the last cell of the first row, on the clock's tick.
const TICKER: &str = "org 100h
    xor ax, ax
    int 33h
    mov ax, 1
    int 33h
    mov dx, words
    mov ah, 9
    int 21h
    push 0B800h
    pop es
    tick: hlt
    mov ah, 0
    int 1Ah
    shr dl, 2
    and dl, 7
    add dl, '0'
    mov [es:158], dl
    jmp tick
    words: db 13, 10, 'one two three$'";

/// Steers by the mouse's motion. It says when that is more to the right than the window is wide.
const STEERER: &str = "org 100h
    xor ax, ax
    int 33h
    xor si, si
    mov al, '>'
    int 29h
    poll: hlt
    mov ax, 0Bh
    int 33h
    add si, cx
    cmp si, 1500
    jl poll
    mov dx, words
    mov ah, 9
    int 21h
    xor si, si
    jmp poll
    words: db 'far right$'";

const FOCUS: &str = "document.activeElement.id";

/// The fields are dropped in this order, so Chromium ends before its display.
struct Desk {
    visit: Visit,
    display: Display,
}

impl Desk {
    fn new() -> Self {
        let display = Display::start(true);
        let visit = Visit::on(Some(&display));
        display.when_found("getactivewindow");
        Self { visit, display }
    }

    fn open(&mut self, link: &str, text: &str) {
        self.visit.open(link).wait_for(text);
        self.click("innerWidth / 2, innerHeight / 2");
    }

    /// `place` is an expression for x and y in the page.
    fn move_to(&mut self, place: &str) {
        let on_screen = format!(
            "(([x, y]) => [screenX + (outerWidth - innerWidth) / 2 + x, screenY + outerHeight - innerHeight + y]
                .map(Math.round).join(' '))([{place}])"
        );
        self.display.xdotool(&format!("mousemove {}", self.visit.tab.evaluate(&on_screen).as_str().unwrap()));
    }

    fn click(&mut self, place: &str) {
        self.move_to(place);
        self.display.xdotool("click 1");
        self.visit.tab.wait_until("document.hasFocus()");
    }

    fn keys(&self, keys: &str) {
        self.display.xdotool(&format!("key --delay 40 {keys}"));
    }

    fn keys_lead_to(&mut self, keys: &str, id: &str) {
        self.keys(keys);
        self.visit.tab.wait_for_value(FOCUS, json!(id));
    }
}

#[test]
fn shift_esc_reaches_the_buttons_and_not_the_task_manager() {
    let mut desk = Desk::new();
    desk.open("?run=shell", r"C:\>");
    desk.keys_lead_to("shift+Escape", "menu");
    desk.keys_lead_to("shift+Escape Tab Tab Tab", "files");
    desk.keys("Return");
    desk.visit.tab.wait_for("Kept in this browser");
    desk.keys_lead_to("shift+Escape Escape", "typing");
    desk.keys("o k");
    desk.visit.tab.wait_for(r"C:\>ok");
    assert_eq!(desk.display.xdotool("search --onlyvisible --class chromium").lines().count(), 1);
}

#[test]
fn dead_keys_keep_their_accents() {
    let mut desk = Desk::new();
    desk.display.tool(&["setxkbmap", "de"]);
    desk.visit.put_program("EDITOR.COM", EDITOR);
    desk.open("?run=EDITOR.COM", ">");
    desk.keys(
        "dead_acute e t dead_circumflex a dead_acute E dead_circumflex space udiaeresis z dead_grave a",
    );
    desk.visit.tab.wait_for(">étâÉ^üzà");
}

#[test]
fn a_paste_arrives_whole_while_its_keys_are_still_down() {
    let mut desk = Desk::new();
    desk.visit.put_program("EDITOR.COM", EDITOR);
    desk.open("?run=EDITOR.COM", ">");
    let permissions = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    desk.visit.tab.call("Browser.grantPermissions", permissions);
    desk.visit.tab.evaluate("navigator.clipboard.writeText('Grüße aus Köln.')");
    desk.display.xdotool("keydown ctrl keydown shift key v");
    desk.visit.tab.wait_for(">Grüße aus Köln.");
    desk.display.xdotool("keyup shift keyup ctrl");
    desk.keys("shift+Insert");
    desk.visit.tab.wait_for(">Grüße aus Köln.Grüße aus Köln.");
}

#[test]
fn the_keyboard_alone_passes_every_control_of_a_frame_and_leaves_it() {
    let mut desk = Desk::new();
    let page = r#"<input id="before"><iframe id="frame" src="./?run=shell" width="800" height="650"></iframe>
        <input id="after">"#;
    desk.visit.put("museum.html", page);
    let inside = "frames[0].document";
    desk.visit.open("museum.html").wait_until(&format!("{inside}.body.innerText.includes('C:')"));
    desk.click("before.offsetLeft + 20, before.offsetTop + 10");
    // The name of what has the focus, if a ring around it or around the screen shows that.
    let shown = format!(
        "[{inside}.activeElement].filter((it) => getComputedStyle(it.closest('#screen') ?? it).outlineStyle === 'solid')
            .map((it) => it.id || it.ariaLabel)[0]"
    );
    let mut walk = |steps: &[(&str, &str)]| {
        for (keys, name) in steps {
            desk.keys(keys);
            desk.visit.tab.wait_for_value(&shown, json!(name));
        }
    };
    walk(&["menu", "files", "paste", "sound", "keys", "fullscreen", "screen"].map(|id| ("Tab", id)));
    walk(&[
        ("Return", "typing"),
        ("Tab Escape", "typing"),
        ("shift+Escape", "menu"),
        ("Tab Tab Tab Tab", "keys"),
    ]);
    walk(&[
        ("space", "typing"),
        ("shift+Escape Tab Tab Tab Tab Tab Tab Tab", "Esc"),
        ("Down Down Right Return", "w"),
    ]);
    desk.visit.tab.wait_until(&format!("{inside}.body.innerText.includes('>w')"));
    desk.keys_lead_to("Tab", "after");
}

#[test]
fn text_is_selected_and_copied_while_a_clock_ticks() {
    let mut desk = Desk::new();
    desk.visit.put_program("TICKER.COM", TICKER);
    desk.open("?run=TICKER.COM", "one two three");
    let edge = |column: u8| {
        format!(
            "...((box) => [box.x + box.width * {column} / 80, box.y + box.height * 1.5 / 25])(picture.getBoundingClientRect())"
        )
    };
    let wait_for_tick = |desk: &mut Desk| {
        let before = desk.visit.tab.evaluate("text.textContent[79]");
        desk.visit.tab.wait_until(&format!("text.textContent[79] !== {before}"));
    };
    desk.move_to(&edge(4));
    desk.display.xdotool("keydown shift mousedown 1");
    for column in [7, 13] {
        wait_for_tick(&mut desk);
        desk.move_to(&edge(column));
    }
    desk.display.xdotool("mouseup 1 keyup shift");
    wait_for_tick(&mut desk);
    desk.visit.tab.wait_for_value("String(getSelection())", json!("two three"));
    desk.visit.tab.call("Browser.grantPermissions", json!({ "permissions": ["clipboardReadWrite"] }));
    desk.keys("ctrl+c");
    desk.visit.tab.wait_for_value("navigator.clipboard.readText()", json!("two three"));
    desk.keys_lead_to("a", "typing");
}

#[test]
fn the_hotkeys_reach_the_page_and_the_keyboard_alone_leads_to_a_continued_game() {
    let mut desk = Desk::new();
    desk.visit.put_program("EDITOR.COM", EDITOR);
    desk.open("?run=EDITOR.COM", ">");
    desk.keys("o n e ctrl+shift+F12");
    desk.visit.tab.wait_for("Saved");
    desk.keys("x");
    desk.visit.tab.wait_for(">onex");
    desk.keys("ctrl+shift+F11");
    desk.visit.tab.wait_for("Loaded");
    desk.keys("t w o");
    desk.visit.tab.wait_for(">onetwo");
    desk.keys_lead_to("shift+Escape Tab Return", "typing");
    desk.visit.tab.wait_for("Your shelf");
    desk.keys("ctrl+F12 b Return");
    desk.visit.tab.wait_for("Start anew");
    desk.keys("Return");
    desk.visit.tab.wait_for("Continued");
    desk.keys("s F12");
    desk.visit.tab.wait_for(">onetwos");
    desk.visit.downloaded("b800 screenshot.png");
}

#[test]
fn a_captured_mouse_moves_beyond_the_window_until_the_menu_frees_it() {
    let mut desk = Desk::new();
    desk.visit.put_program("STEERER.COM", STEERER);
    desk.open("?run=STEERER.COM", ">");
    desk.visit.tab.wait_for_value("document.pointerLockElement?.id", json!("screen"));
    crate::waiting::eventually(|| {
        desk.display.xdotool("mousemove_relative 60 0");
        let text = desk.visit.tab.wait_for(">");
        if text.contains("far right") { Ok(()) } else { Err(text) }
    });
    desk.display.xdotool("click 2");
    desk.visit.tab.wait_for("Paused");
    desk.visit.tab.wait_until("!document.pointerLockElement");
}
