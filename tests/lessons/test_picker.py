from rewritedbg.cli.learning import start_menu
from tests.tui.driving import SMALL, debugging


def pointed(user):
    return user.app.screen.preview.detail


async def test_it_starts_with_the_numbered_lessons_and_shows_how_far_each_is():
    async with debugging(start_menu(), SMALL) as user:
        assert "Lessons 1 legality Legality and targets 2 patterns" in user.sees("#choices")
        assert "6 pages, 3 questions, and a lowering to mend" in user.sees("#preview")
        await user.press("1", "2", "enter")
        assert "--canonicalize" in user.sees("#guide")
        await user.press("space", "escape")
        assert "12 greedy The greedy driver at page 2 of 8" in user.sees("#choices")
        assert pointed(user) == "greedy"
        await user.press("3")
        assert pointed(user) == "mapping"


async def test_paging_always_lands_on_a_choice():
    menu = start_menu()
    names = [each.name for each in menu.choices]
    async with debugging(menu, SMALL) as user:
        await user.press("end")
        assert pointed(user) == names[-1]
        assert names[-1] in user.sees("#choices")
        places = [len(names) - 1]
        while places[-1]:
            await user.press("pageup")
            places.append(user.app.screen.choices.pointed().number)
            assert places[-1] < places[-2]
        assert len(places) < len(names) / 4
        assert "Lessons" in user.sees("#choices")
        await user.press("pagedown")
        assert names.index(pointed(user)) > 4
        await user.press("home")
        assert pointed(user) == "legality"
