"""Every cog that the bot loads."""

from cogs.building.commands import Building
from cogs.characters.commands import Characters
from cogs.characters.sheets import Sheets
from cogs.dice.commands import Dice
from cogs.dice.macro_commands import Macros
from cogs.fifth_edition.commands import FifthEditionCommands
from cogs.fights.board_updates import Boards
from cogs.fights.commands import Fights
from cogs.fights.map_commands import Maps, Moves
from cogs.gear.commands import Equipment
from cogs.gear.money import Money
from cogs.gm.campaign import Campaigns
from cogs.gm.commands import GameMaster
from cogs.gm.welcome import Welcome
from cogs.help.commands import Help
from cogs.homebrew.commands import Homebrew
from cogs.play.commands import Rolls
from cogs.play.companions import Companions
from cogs.play.effects import Effects
from cogs.play.hit_points import HitPoints
from cogs.privacy.commands import Privacy
from cogs.rulebook.commands import Rulebook
from cogs.swords_and_magic.commands import SkillCommands

COGS = (
    Building,
    Dice,
    Macros,
    Sheets,
    Characters,
    Equipment,
    Money,
    SkillCommands,
    FifthEditionCommands,
    Rolls,
    HitPoints,
    Effects,
    Companions,
    Fights,
    Boards,
    Maps,
    Moves,
    Campaigns,
    GameMaster,
    Welcome,
    Homebrew,
    Rulebook,
    Help,
    Privacy,
)
