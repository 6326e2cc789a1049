//! The page's requests, and the format of a reply.

use crate::Error;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// The bytes are a file for the next start.
    Give {
        name: String,
        exists: bool,
    },
    ForgetFiles {},
    /// The bytes are the drive's stored result of `TakeChanges`, if any. The reply may name a `wanted` file.
    Start(LinkParams),
    /// This much real time has passed. The reply has the machine's status and its sound.
    Run {
        millis: f64,
        listens: bool,
    },
    /// In pixels.
    Resize {
        width: u16,
        height: u16,
    },
    /// The reply has the areas that have changed, and their pixels as RGBA.
    Draw {},
    Text {},
    /// With the `code` and `key` of the browser's `KeyboardEvent`.
    Press {
        code: String,
        key: String,
        is_mac: bool,
    },
    Release {
        code: String,
    },
    LetGo {},
    /// A key of a US keyboard, named as in scripts.
    Touch {
        name: String,
        is_down: bool,
    },
    Paste {
        text: String,
    },
    /// The coordinates go from 0 to 1 across the picture.
    Point {
        x: f64,
        y: f64,
        buttons: u8,
    },
    Save {},
    /// The bytes are a state.
    Load {
        name: String,
    },
    /// The reply has the changes to C:, unless they are the same as last time.
    TakeChanges {},
    /// Packs the changes in the bytes into a zip file. With no bytes, packs the current ones.
    Zip {},
}

/// The parameters of a link, each of which may be empty, and the browser's seed and date.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LinkParams {
    pub run: String,
    pub args: String,
    pub machine: String,
    pub play: String,
    pub seed: u64,
    pub date: String,
}

impl Request {
    pub fn parse(message: &[u8]) -> Result<(Self, &[u8]), Error> {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let request = serde_json::from_slice(parts.next().unwrap_or_default());
        let request =
            request.map_err(|cause| Error::new(format!("the page and b800.wasm disagree: {cause}")))?;
        Ok((request, parts.next().unwrap_or_default()))
    }
}

pub struct Reply {
    pub fields: Value,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn with(fields: Value) -> Self {
        Self { fields, bytes: Vec::new() }
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { fields: json!({}), bytes }
    }

    pub fn into_message(self) -> Vec<u8> {
        [format!("{}\n", self.fields).as_bytes(), &self.bytes].concat()
    }
}
