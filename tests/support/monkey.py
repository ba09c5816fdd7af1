"""Random but plausible command lines, made from the declarations and from what Tab offers."""

from shell.session.requests import GetPromptState, Suggest
from shell.syntax import kinds
from shell.syntax.declaration import REQUIRED, command
from tests.support.game import caller

_OUTSIDE_THE_GAME = {"Logins", "Shell", "Starting", "Happenings"}
_PLAIN = {
    kinds.Money: ("1", "20,000", "3,000,000"),
    kinds.Tons: ("0.333", "5", "40"),
    kinds.Span: ("2h", "1d", "40d"),
}
_GUESSES = "1", "1", "2", "3", "Bo Quill"
ONE_OPTION_IN = 6


def _quoted(value):
    return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


class Monkey:
    def __init__(self, game, player, random):
        self.game, self.caller, self.random = game, caller(player), random
        self.commands = [c for c in command.commands.values() if c.topic not in _OUTSIDE_THE_GAME]

    def line(self):
        """Return a random command line that can be used in the player's situation.

        Commands that change something are likelier. So are those that only this situation allows,
        unless the ship is docked.
        """
        situation = self.game.ask(GetPromptState(self.caller)).answer.situation
        usable = [each for each in self.commands if situation in each.when]
        weights = [
            (4 if each.changes else 1) * (8 if len(each.when) == 1 and situation != "docked" else 1)
            for each in usable
        ]
        (declared,) = self.random.choices(usable, weights)
        words, options = [], []
        for parameter in declared.parameters:
            if parameter.positional:
                if parameter.default is not REQUIRED and not self.random.randrange(4):
                    break
                words.append(_quoted(self._value(declared, parameter)))
        for parameter in declared.parameters:
            if not parameter.positional and not self.random.randrange(ONE_OPTION_IN):
                # A flag draws a value too, so that each seed keeps its sequence of choices.
                value = _quoted(self._value(declared, parameter))
                is_flag = isinstance(parameter.kind, kinds.Flag)
                options.append(parameter.option if is_flag else f"{parameter.option}={value}")
        return " ".join([declared.name, *options, *words])

    def _value(self, declared, parameter):
        kind, choose = parameter.kind, self.random.choice
        offered = list(kind.fixed())
        if kind.suggest:
            offered += (
                self.game.ask(Suggest(self.caller, declared.name, parameter.name)).answer or ()
            )
        if offered:
            return choose(offered[: choose((3, 8, 100))])[0]
        if isinstance(kind, kinds.Count):
            return choose((kind.least, min(kind.most, kind.least + 2), min(kind.most, 60)))
        return choose(_PLAIN.get(type(kind), _GUESSES))
