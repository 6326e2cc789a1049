//! A reaction timer.

use b800::Colour::{Black, Blue, Green, White, Yellow};
use b800::{Canvas, Key, Outcome, Pc, Program, Time};

pub fn program() -> Program {
    Program::new("reaction", "How quick are you?", play).in_menu(
        "Reaction",
        "Press a key when it turns green.",
        &[],
    )
}

fn card(text: &str, attribute: u8) -> Canvas {
    let mut canvas = Canvas::new(attribute);
    canvas.frame(9, 20, 7, 40, attribute);
    canvas.centre(12, text, attribute);
    canvas
}

async fn play(pc: Pc, _arguments: Vec<String>) -> Outcome {
    let mut random = pc.random();
    loop {
        pc.show(&card("Wait for green...", White.on(Blue))).await;
        let green_at = pc.now() + Time::from_millis(random.between(1_000, 3_000) as u64);
        let result = if pc.key_before(green_at).await.is_some() {
            "Too soon!".to_owned()
        } else {
            pc.beep(880, Time::from_millis(100));
            pc.show(&card("NOW!", Black.on(Green))).await;
            pc.key().await;
            format!("{} ms", (pc.now() - green_at).as_millis())
        };
        pc.show(&card(&format!("{result}  Enter again, Esc ends"), Yellow.on(Blue))).await;
        if pc.key().await == Key::Escape {
            return Ok(0);
        }
    }
}
