//! The commands that act: each gathers its arguments and hands an order to the rules.

use super::coordinates::{Locations, QUESTION, WRONG_NUMBER};
use super::{Flow, Job};
use crate::hardware::clock::Time;
use crate::programs::decwar::rules::{
    DEFAULT_POWER, Device, Engine, LARGEST_BURST, Millis, Notice, Order, OrderError, Repair, Sector, ShipId,
};
use crate::programs::decwar::text::replies;
use crate::programs::decwar::words::Word;

#[derive(Clone, Copy)]
enum ShieldOrder {
    Transfer,
    Up,
    Down,
}

impl Job {
    /// Prints the reason and cancels the command if the rules rejected the order.
    fn or_cancel<T>(&mut self, me: ShipId, result: Result<T, OrderError>) -> Flow<T> {
        result.or_else(|error| {
            let style = self.style();
            let reply = replies::rejection(&style, &self.campaign().war, me, error);
            self.refuse(&reply)
        })
    }

    pub(super) fn needs(&mut self, me: ShipId, device: Device) -> Flow {
        let result = self.campaign().war[me].needs(device);
        self.or_cancel(me, result)
    }

    fn notify(&mut self, me: ShipId, notice: Notice) {
        self.say(&replies::notice(&self.style(), me, notice));
    }

    /// Waits for the weapon, if the order needs one, and carries the order out. Returns the pause, if it takes a turn.
    async fn begin(&mut self, me: ShipId, order: &Order) -> Flow<Option<Millis>> {
        let ready = self.campaign().war.ready_at(me, order);
        let ready = Time::from_millis(self.or_cancel(me, ready)?);
        if ready > self.now() {
            self.tty.phase = "DECWSL";
            self.tty.pause(ready, true).await?;
        }
        let effect = self.campaign().war.perform(me, order, self.now().as_millis());
        let effect = self.or_cancel(me, effect)?;
        for notice in effect.notices {
            self.notify(me, notice);
        }
        self.wake_others();
        Ok(effect.pause)
    }

    /// Ends the turn, in which bases, planets and the Romulan act. Returns when the captain's pause ends.
    fn end(&mut self, me: ShipId, order: &Order, pause: Option<Millis>) -> Time {
        let Some(pause) = pause else { return self.now() };
        let warning = self.campaign().war.end_turn(me, order, self.now().as_millis());
        if let Some(warning) = warning.filter(|_| !self.preferences.has_informative_prompt) {
            self.notify(me, warning);
        }
        self.now() + Time::from_millis(pause)
    }

    async fn wait_out_turn(&mut self, me: ShipId, until: Time) -> Flow {
        self.write_news(me);
        self.tty.phase = "DECWSL";
        self.pause(until).await
    }

    async fn order(&mut self, me: ShipId, order: Order) -> Flow {
        let pause = self.begin(me, &order).await?;
        let until = self.end(me, &order, pause);
        self.wait_out_turn(me, until).await
    }

    pub(super) async fn travel(&mut self, me: ShipId, engine: Engine, words: &[Word]) -> Flow {
        self.needs(me, engine.device())?;
        let mut to = self.sector(me, words).await?;
        while to == self.style().origin {
            self.or_cancel::<()>(me, Err(OrderError::OwnSector)).ok();
            to = self.sector(me, &[]).await?;
        }
        self.order(me, Order::Move(engine, to)).await
    }

    pub(super) async fn at_planet(&mut self, me: ShipId, words: &[Word], order: fn(Sector) -> Order) -> Flow {
        let at = self.sector(me, words).await?;
        self.order(me, order(at)).await
    }

    pub(super) async fn phasers(&mut self, me: ShipId, words: &[Word]) -> Flow {
        self.needs(me, Device::Phasers)?;
        let Locations { number, sectors } = self.locations(me, words, QUESTION).await?;
        let [at] = sectors[..] else { return self.refuse(WRONG_NUMBER) };
        self.order(me, Order::Phasers { power: number.unwrap_or(DEFAULT_POWER), at }).await
    }

    pub(super) async fn torpedoes(&mut self, me: ShipId, words: &[Word]) -> Flow {
        let result = self.campaign().war.check_stock(me, 1);
        self.or_cancel(me, result)?;
        let question = format!("Number in burst (1-{LARGEST_BURST}) and {QUESTION}");
        let Locations { number, mut sectors } = self.locations(me, words, &question).await?;
        let Some(count) = number.filter(|_| sectors.len() <= LARGEST_BURST) else {
            return self.refuse(WRONG_NUMBER);
        };
        let Ok(count @ 1..) = usize::try_from(count) else { return Ok(()) };
        let result = self.campaign().war.check_stock(me, count);
        self.or_cancel(me, result)?;
        loop {
            if let Some(&last) = sectors.last() {
                sectors.resize(count, last);
                return self.order(me, Order::Torpedoes(sectors)).await;
            }
            let answer = self.locations(me, &[], QUESTION).await?;
            sectors.extend(answer.sectors.into_iter().filter(|_| answer.number.is_none()));
        }
    }

    pub(super) async fn dock(&mut self, me: ShipId, words: &[Word]) -> Flow {
        let pause = self.begin(me, &Order::Dock).await?;
        if let Some((_, items)) = words.split_first().filter(|(word, _)| word.is("STATUS")) {
            self.status(me, items);
        }
        let until = self.end(me, &Order::Dock, pause);
        self.wait_out_turn(me, until).await
    }

    pub(super) async fn repair(&mut self, me: ShipId, words: &[Word]) -> Flow {
        let repair_named =
            |word: &Word| word.number().map(Repair::Units).or(word.is("ALL").then_some(Repair::All));
        let size = words.first().and_then(repair_named);
        let order = Order::Repair(size.unwrap_or(Repair::Usual));
        let pause = self.begin(me, &order).await?;
        let until = self.end(me, &order, pause);
        if let [word, devices @ ..] = &words[usize::from(size.is_some())..]
            && word.is("DAMAGES")
        {
            self.damages(me, devices);
        }
        self.wait_out_turn(me, until).await
    }

    pub(super) async fn shields(&mut self, me: ShipId, words: &[Word]) -> Flow {
        self.tty.output.gap();
        let orders =
            [("TRANSFER", ShieldOrder::Transfer), ("UP", ShieldOrder::Up), ("DOWN", ShieldOrder::Down)];
        let order = match self.choose(words, "Transfer, Up, Down  ? ", &orders).await? {
            (ShieldOrder::Up, _) => Order::RaiseShields,
            (ShieldOrder::Down, _) => Order::LowerShields,
            (ShieldOrder::Transfer, rest) => {
                let question = "Units of energy to transfer to shields: ";
                let units = self.ask_for(&rest, question, |words| words.first()?.number()).await?;
                let takes_all = {
                    let ship = &self.campaign().war[me];
                    ship.shield_transfer(units) >= ship.energy
                };
                if takes_all && !self.confirm("Transferring all ship energy to shields.  Confirm? ").await? {
                    return self.refuse("Energy NOT transferred.");
                }
                Order::TransferToShields(units)
            }
        };
        self.order(me, order).await
    }

    pub(super) async fn energy(&mut self, me: ShipId, words: &[Word]) -> Flow {
        self.tty.output.gap();
        let question =
            self.style().long_or("Destination ship name and energy to transfer: ", "Ship, energy: ");
        let (name, units) = self
            .ask_for(words, question, |words| Some((words.first()?.clone(), words.get(1)?.number()?)))
            .await?;
        let to = self.ship_named(&name)?;
        self.order(me, Order::Energy(to, units)).await
    }

    pub(super) async fn tractor(&mut self, me: ShipId, words: &[Word]) -> Flow {
        self.tty.output.gap();
        let is_linked = self.campaign().war[me].tractor.is_some();
        let order = match words.first().filter(|word| !word.is("OFF")) {
            None => Order::TractorOff,
            Some(_) if is_linked => return self.or_cancel(me, Err(OrderError::BeamOn)),
            Some(name) => Order::Tractor(self.ship_named(name)?),
        };
        self.order(me, order).await
    }
}
