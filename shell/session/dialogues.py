"""Commands that the prompt asks about, when they are typed with nothing after them."""

from collections.abc import Awaitable, Callable

from models.people import STARTING_CAREERS, Career
from shell.commands.player.register import CAREERS
from shell.console.console import Console
from shell.screen.figures import Calendar
from shell.screen.page import Page
from shell.syntax.matching import matches
from shell.syntax.parser import Token
from shell.wording.sentences import sentence, worded
from sim.core.facts import Refusal
from sim.core.names import clean_name

type Dialogue = Callable[[Console], Awaitable[list[Token]]]
"""A function that asks its questions, and returns the rest of the command's line."""


@worded
class PasswordsDiffer(Refusal):
    """Those two passwords differ, so nothing changed. Try again."""


async def _say(console: Console, *paragraphs: str) -> None:
    page = Page(console.display, Calendar())
    for paragraph in paragraphs:
        page.say(paragraph)
    await console.show(page.lines)


async def _ask_name(console: Console, question: str) -> str:
    while answer := (await console.ask(question)).strip():
        try:
            return clean_name(answer)
        except Refusal as refusal:
            await _say(console, sentence(refusal.report()))
    return ""


async def _create_captain(console: Console) -> list[Token]:
    await _say(
        console,
        "Three questions. Enter takes the default, and Ctrl-C cancels.",
        *(
            f"{number}. {career}: {about}"
            for number, (career, about) in enumerate(CAREERS.items(), 1)
        ),
    )
    careers = {str(number): career for number, career in enumerate(STARTING_CAREERS, 1)}
    while True:
        answer = (await console.ask("Career? [trader] ")).strip() or Career.TRADER
        if found := matches(careers.get(answer, answer), STARTING_CAREERS):
            break
        await _say(console, "Type trader, privateer or navy.")
    tokens = [Token("--career"), Token(found[0])]
    if name := await _ask_name(console, "Captain's name? [yours] "):
        tokens.append(Token(name, literal=True))
    if ship := await _ask_name(console, "Ship's name? [any] "):
        tokens += [Token("--ship"), Token(ship, literal=True)]
    return tokens


async def _set_password(console: Console) -> list[Token]:
    password = await console.ask("New password: ", secret=True)
    if await console.ask("Once more: ", secret=True) != password:
        raise PasswordsDiffer
    return [Token(password, literal=True)]


DIALOGUES: dict[str, Dialogue] = {"captain create": _create_captain, "password set": _set_password}
