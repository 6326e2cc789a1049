//! One tab of Chromium, driven through its DevTools protocol on a pair of pipes.

use crate::display::{Display, Process};
use crate::waiting::eventually;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use tempfile::{TempDir, tempdir};

const OPTIONS: &str = "--remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --window-size=1200,900";
const MIDDLE: &str = "(box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 })";

pub struct Chromium {
    process: Process,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// All that the tab has asked the network for.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Chromium {
    /// With no display it is headless.
    pub fn start(downloads: &Path, display: Option<&Display>) -> Self {
        let profile = tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"]);
        command.args(OPTIONS.split_whitespace()).arg(format!("--user-data-dir={}", profile.path().display()));
        match display {
            Some(display) => command.env("DISPLAY", display.name()).arg("--ozone-platform=x11"),
            None => command.arg("--headless"),
        };
        // Chromium does not start as root without this.
        if profile.path().metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        let mut process = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let replies = BufReader::new(process.0.stdout.take().unwrap());
        let mut tab = Self {
            process,
            replies,
            session: Value::Null,
            calls: 0,
            requests: Vec::new(),
            _profile: profile,
        };
        tab.call("Browser.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": downloads }));
        let target = tab.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        tab.session =
            tab.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))["sessionId"]
                .take();
        tab.call("Network.enable", json!({}));
        tab
    }

    /// Returns null if the call fails, which can happen during navigation.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.call_at_once(method, vec![parameters])
    }

    /// Makes a call for each of `series` in one write, so that no stall comes between them. Gives the last result.
    fn call_at_once(&mut self, method: &str, series: Vec<Value>) -> Value {
        let mut messages = String::new();
        for parameters in series {
            self.calls += 1;
            let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
            if !self.session.is_null() {
                message["sessionId"] = self.session.clone();
            }
            messages += &format!("{message}\0");
        }
        self.process.0.stdin.as_mut().unwrap().write_all(messages.as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            assert!(self.replies.read_until(0, &mut bytes).unwrap() > 0, "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes[..bytes.len() - 1]).unwrap();
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
            if reply["method"] == "Network.requestWillBeSent" {
                self.requests.extend(reply["params"]["request"]["url"].as_str().map(String::from));
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    pub fn open(&mut self, address: &str) {
        self.leave("Page.navigate", json!({ "url": address }));
    }

    pub fn reload(&mut self) {
        self.leave("Page.reload", json!({}));
    }

    fn leave(&mut self, method: &str, parameters: Value) {
        self.evaluate("window.isOld = true");
        self.call(method, parameters);
        self.wait_until("!window.isOld && document.readyState === 'complete'");
    }

    pub fn wait_until(&mut self, condition: &str) {
        self.wait_for_value(condition, json!(true));
    }

    /// The page changes between two calls, so what must hold together goes into one expression.
    pub fn wait_for_value(&mut self, expression: &str, wanted: Value) {
        eventually(|| match self.evaluate(expression) {
            found if found == wanted => Ok(()),
            found => Err(format!("{found} and not {wanted} for {expression}")),
        });
    }

    /// Waits for text anywhere in the page, and returns all of it.
    pub fn wait_for(&mut self, wanted: &str) -> String {
        eventually(|| match self.evaluate("document.body.innerText").as_str().unwrap_or_default() {
            text if text.contains(wanted) => Ok(text.into()),
            text => Err(format!("{text}\nand not {wanted:?}")),
        })
    }

    /// Takes the browser's key names: `Enter`, `ArrowUp`, a digit, a small letter or `?`.
    pub fn press(&mut self, keys: &str) {
        let mut events = Vec::new();
        for key in keys.split(' ') {
            let code = match key.as_bytes() {
                [b'0'..=b'9'] => format!("Digit{key}"),
                b"?" => "Slash".into(),
                [_] => format!("Key{}", key.to_uppercase()),
                _ => key.into(),
            };
            events.extend(["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "key": key, "code": code })));
        }
        self.call_at_once("Input.dispatchKeyEvent", events);
    }

    /// The centre of the first visible button with this name.
    fn place_of(&mut self, name: &str) -> Value {
        let expression = format!(
            "[...document.querySelectorAll('button')]
                .filter((button) => button.textContent === {name:?} && button.checkVisibility())
                .map((button) => button.getBoundingClientRect())
                .map({MIDDLE})[0]"
        );
        eventually(|| Some(self.evaluate(&expression)).filter(Value::is_object).ok_or(format!("no {name}")))
    }

    pub fn click(&mut self, button: &str) {
        let place = self.place_of(button);
        self.click_at(&place);
    }

    /// Clicks where the screen first shows these words, using the invisible text layer over the picture.
    pub fn click_text(&mut self, words: &str) {
        let place = self.place_of_text(words);
        self.click_at(&place);
    }

    pub fn place_of_text(&mut self, words: &str) -> Value {
        self.wait_until(&format!("text.textContent.includes({words:?})"));
        self.evaluate(&format!(
            "{{
                const [range, start] = [new Range(), text.textContent.indexOf({words:?})];
                range.setStart(text.firstChild, start);
                range.setEnd(text.firstChild, start + {words:?}.length);
                ({MIDDLE})(range.getBoundingClientRect())
            }}"
        ))
    }

    fn click_at(&mut self, place: &Value) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": place["x"], "y": place["y"], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn tap(&mut self, button: &str) {
        let place = self.place_of(button);
        self.tap_at(&place);
    }

    pub fn become_phone(&mut self) {
        let phone = json!({ "width": 390, "height": 750, "deviceScaleFactor": 3, "mobile": true });
        self.call("Emulation.setDeviceMetricsOverride", phone);
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    }

    pub fn tap_at(&mut self, place: &Value) {
        let start = json!({ "type": "touchStart", "touchPoints": [place] });
        let end = json!({ "type": "touchEnd", "touchPoints": [] });
        self.call_at_once("Input.dispatchTouchEvent", vec![start, end]);
    }

    /// The drag enters at the page's corner, and the file is dropped just as it reaches the screen.
    pub fn drop_file(&mut self, path: &Path) {
        let data = json!({ "items": [], "files": [path], "dragOperationsMask": 1 });
        for (kind, at) in [("dragEnter", 5), ("dragOver", 5), ("drop", 400)] {
            self.call("Input.dispatchDragEvent", json!({ "type": kind, "x": at, "y": at, "data": data }));
        }
    }
}

impl Drop for Chromium {
    /// On SIGTERM Chromium also ends its helper processes.
    fn drop(&mut self) {
        self.process.terminate();
    }
}
