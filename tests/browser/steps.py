"""User actions and assertions shared by the browser tests."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness.http_session import PASSWORD


def follow_link(page, *link_names):
    """Click the links named `link_names`, in order."""
    for link_name in link_names:
        page.get_by_role("link", name=link_name, exact=True).first.click()


def click_button(page, button_name):
    page.get_by_role("button", name=button_name, exact=True).first.click()


def create_first_admin(page, installation):
    page.goto(installation.read_first_admin_link())
    page.get_by_label("Name").fill("Head")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    click_button(page, "Create account")
    expect(page.get_by_role("heading", name="Library", exact=True)).to_be_visible()
    return page


def invite_teacher(admin_page, teacher_page):
    """Invite a teacher on `admin_page`, accept on `teacher_page`, and return `teacher_page`."""
    follow_link(admin_page, "Admin", "People")
    admin_page.get_by_label("Name").fill("Teacher")
    click_button(admin_page, "Get a link")
    click_button(admin_page, "Copy")
    expect(admin_page.get_by_role("button", name="Copied")).to_be_visible()
    teacher_page.goto(admin_page.get_by_label("Link").input_value())
    teacher_page.get_by_label("New password", exact=True).fill(PASSWORD)
    teacher_page.get_by_label("New password again").fill(PASSWORD)
    click_button(teacher_page, "Save and sign in")
    return teacher_page


def read_assigned_text(page):
    return page.locator(".assignment-form:visible article").inner_text()


def assert_accessible(page):
    """Assert that axe reports no serious or critical violation on `page`."""
    violations = Axe().run(page).response["violations"]
    serious_violations = [
        violation for violation in violations if violation["impact"] in ("serious", "critical")
    ]
    assert [
        (violation["id"], violation["nodes"][0]["html"]) for violation in serious_violations
    ] == []


def find_contrast_violations(page):
    """Return the HTML of each element whose text is below the WCAG AA contrast ratio."""
    violations = Axe().run(page, options={"runOnly": ["color-contrast"]}).response["violations"]
    return [node["html"] for violation in violations for node in violation["nodes"]]
