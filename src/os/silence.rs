//! Live sound in a build without the `sound` feature: there is never a device.

pub struct Audio {
    notice: Option<String>,
}

impl Audio {
    pub fn start() -> Self {
        Self { notice: Some("built without sound; --wav still works".into()) }
    }

    pub fn check_device(&mut self) -> Option<String> {
        self.notice.take()
    }

    pub fn has_device(&self) -> bool {
        false
    }

    pub fn is_playing(&self) -> bool {
        false
    }

    pub fn play(&mut self, _samples: &[i16], _speed: f64, _volume: f32) {}
}
