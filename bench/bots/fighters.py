"""Bots that live by orders, commissions and prizes. None of them hauls freight."""

from collections.abc import Callable

from bench.bots.bot import DAY, Data, Regular, has_alert


class Fighter(Regular):
    """A bot that takes a fight with a favorable outlook, or else the first job with no fight."""

    has_fought = False

    def fight(self) -> None:
        self.has_fought = True
        super().fight()

    def in_port(self, status: Data) -> None:
        self.settle(status)
        work = self.ask("work") or {"options": [], "job_in_hand": None}
        jobs = [job for job in work["options"] if job["duty"]]
        fights = [job for job in jobs if self.would_fight(job)]
        if wanted := fights or [job for job in jobs if not job["duty"]["assessment"]]:
            self.insist(f"take {wanted[0]['id']}")
        elif work["job_in_hand"]:
            self.ask("career drop --yes")
        elif status["system"] != "Sol":
            self.insist("go Sol")
        else:
            self.ask("wait 1d")

    def would_fight(self, job: Data) -> bool:
        return bool(job["duty"]["assessment"] == "favorable")

    def settle(self, status: Data) -> None:
        """Dispose of prizes and, after a fight, rearm, tend the crew and deliver prisoners."""
        if has_alert(status, "prizes_waiting"):
            for prize in self.ask("prizes")["prizes"]:
                if not prize["lawful"]:
                    self.ask(f"prizes fence {prize['id']} --yes")
                elif prize["state"] == "adjudicated":
                    self.ask(f"prizes sell {prize['id']} --yes")
        if self.has_fought:
            self.has_fought = False
            self.ask("ammunition buy")
            self.tend_crew()
            if self.ask("prisoners")["prisoners"]:
                self.ask("prisoners deliver --yes")

    def tend_crew(self) -> None:
        for person in self.ask("crew")["crew"]:
            if person["condition"] == "seriously wounded":
                self.ask(f"crew surgery {person['id']} --yes")
            if 0 < person["positions"] < person["complement"]:
                self.ask(f"crew reinforce {person['id']}")


class Navy(Fighter):
    captain = "--career navy"


class Privateer(Fighter):
    captain = "--career privateer"
    longest_service = 364 * DAY

    def serve_until(self, leaves: Callable[[Data], bool]) -> None:
        """Serve as a privateer until `leaves` returns True, or `longest_service` is over.

        `leaves` is given the status whenever the ship is docked with no work under way.
        """
        while self.game.now < self.longest_service:
            status = self.ask("status")
            if status["phase"] == "docked" and not status["work"]:
                self.settle(status)
                if leaves(status):
                    return
            self.step()


class Pirate(Fighter):
    """A bot that takes small merchants, pays off each warrant on docking, and fences its prizes."""

    captain = Privateer.captain
    stake = 6_000_000
    """The cash to earn first.

    A prisoner cannot fence a prize, so warrants must be paid from this.
    """
    largest_prey_tons = 200
    least_flight = DAY
    """The shortest flight to a target. Nearer the port, the police often come during the fight."""

    def prepare(self) -> None:
        Privateer(self.game).serve_until(lambda status: status["cash_credits"] >= self.stake)
        self.ask("career change pirate --yes")
        self.ask("cruise begin --for 360d --yes")

    def would_fight(self, job: Data) -> bool:
        remote = job["arrives_at"] - self.game.now >= self.least_flight
        small = job["duty"]["target_tons"] <= self.largest_prey_tons
        return remote and small and super().would_fight(job)

    def fight(self) -> None:
        if self.ask("prizes")["prizes"]:  # whoever is left has come to the rescue
            self.ask("controller set escape")
        super().fight()

    def settle(self, status: Data) -> None:
        super().settle(status)
        for warrant in self.ask("warrants")["instruments"] if has_alert(status, "wanted") else ():
            if not warrant["lifted_at"]:
                self.ask(f"warrants pay {warrant['id']} --yes")
