from playwright.sync_api import expect

from harness.servers import wait_until
from notifications.preferences import unsubscribe_url
from tests.factories import make_community, make_member
from tests.live import violations

STORED = "caches.open('offline').then((cache) => cache.keys()).then((all) => all.map((one) => one.url))"
FAKE_PUSH_SERVICE = """PushManager.prototype.subscribe = async () => (
    { endpoint: location.origin, keys: { p256dh: "A".repeat(87), auth: "A".repeat(22) } })"""
# It keeps one subscription across pages, and numbers them.
REMEMBERING_PUSH_SERVICE = """
PushManager.prototype.getSubscription = async () => localStorage.held ? {
    endpoint: localStorage.made,
    options: { applicationServerKey: Uint8Array.from(
        atob(localStorage.held.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0)).buffer },
    unsubscribe: async () => delete localStorage.held,
} : null;
PushManager.prototype.subscribe = function ({ applicationServerKey }) {
    localStorage.held = applicationServerKey;
    localStorage.made = Number(localStorage.made ?? 0) + 1;
    return this.getSubscription();
};"""


def with_worker(page):
    page.evaluate("navigator.serviceWorker.ready")
    page.reload()
    return page


def test_the_site_installs_and_without_its_server_shows_a_page_that_holds_nothing_private(site, visit):
    member = make_member(make_community(), "Wren")
    page = with_worker(visit(member, "/you/notifications/"))
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    icons = page.request.get("/manifest.webmanifest").json()["icons"]
    assert [page.request.get(icon["src"]).ok for icon in icons] == [True] * 3
    assert [url for url in page.evaluate(STORED) if "/static/" not in url] == [f"{site.url}/offline/"]

    page.context.set_offline(True)
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("We can’t reach the site")
    expect(page.get_by_role("button")).to_have_css("font-weight", "600")
    assert str(member.public_id) not in page.content()
    assert violations(page) == []
    page.context.set_offline(False)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("heading", level=1)).to_have_text("Notifications")


def test_settings_and_unsubscribing_are_accessible_and_agree(visit):
    member = make_member(make_community())
    page = visit(member, unsubscribe_url(member, "messages"))
    assert violations(page) == []
    page.get_by_role("button", name="Stop these emails").press("Enter")
    expect(page.get_by_role("heading")).to_have_text("You’re unsubscribed")
    page.get_by_role("link", name="Choose what you get").press("Enter")
    expect(page.get_by_role("checkbox", name="Unread messages Email")).not_to_be_checked()
    expect(page.get_by_role("checkbox", name="Unread messages Push")).to_be_checked()
    with page.expect_response("**/me/notifications/"):
        page.get_by_role("checkbox", name="Unread messages Email").press("Space")
    assert not member.mutes.exists()
    page.context.set_offline(True)
    page.get_by_role("checkbox", name="Unread messages Push").click()
    expect(page.get_by_role("alert")).to_contain_text("couldn’t reach")
    expect(page.get_by_role("checkbox", name="Unread messages Push")).to_be_checked()
    assert violations(page) == []


def test_pushes_are_turned_on_and_off_from_the_settings_page(visit):
    page = visit(make_member(make_community()), "/offline/", permissions=["notifications"])
    page.add_init_script(FAKE_PUSH_SERVICE)
    page.goto("/you/notifications/")
    page.get_by_role("button", name="Turn on pushes").click()
    expect(page.locator("#device")).to_contain_text("We don’t know this browser’s push service")
    # No known service is within a test's reach, so from here on the site's answer is played too.
    page.route("**/me/push/", lambda route: route.fulfill(status=204))
    page.get_by_role("button", name="Turn on pushes").click()
    expect(page.locator("#device")).to_contain_text("Pushes are on here")
    page.get_by_role("button", name="Turn off pushes").click()
    expect(page.locator("#device")).to_contain_text("Pushes are off here")


def test_a_dead_subscription_is_replaced_and_the_page_claims_no_more_than_it_knows(visit):
    page = visit(make_member(make_community()), "/offline/", permissions=["notifications"])
    page.add_init_script(REMEMBERING_PUSH_SERVICE)
    page.goto("/you/notifications/")
    card = page.locator("#device")
    stored = {"public_key": card.get_attribute("data-key")}

    def answer(route):
        if route.request.method == "PUT":
            stored.update(subscribed=True, endpoint=route.request.post_data_json["endpoint"])
        route.fulfill(json=stored)

    def endpoint_after_reload():
        page.reload()
        expect(card).to_contain_text("Pushes are on here")
        return stored["endpoint"]

    page.route("**/me/push/", answer)
    page.get_by_role("button", name="Turn on pushes").click()
    expect(card).to_contain_text("Pushes are on here")
    assert endpoint_after_reload() == "1"
    stored["subscribed"] = False  # the service refused a push
    assert endpoint_after_reload() == "2"
    stored["public_key"] = "B" + "-_" * 43
    assert endpoint_after_reload() == "3"
    page.evaluate("delete localStorage.held")
    assert endpoint_after_reload() == "4"
    page.route("**/me/push/", lambda route: route.abort())
    page.reload()
    expect(card).to_contain_text("We couldn’t check")


def test_the_service_worker_shows_a_push(site, visit):
    page = with_worker(visit(permissions=["notifications"]))
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    wait_until(lambda: page.wait_for_timeout(1) or registrations, what="the registration", seconds=20)
    data = '{"title": "MKQ", "body": "You have a new match", "url": "/", "tag": "match"}   '
    push = {"origin": site.url, "registrationId": registrations[0]["registrationId"], "data": data}
    shown = "navigator.serviceWorker.ready.then(async (worker) => (await worker.getNotifications())[0]?.body)"

    def deliver_and_look():
        # Chromium forgets a notification that is asked for while it is being shown. Its tag keeps it single.
        devtools.send("ServiceWorker.deliverPushMessage", push)
        page.wait_for_timeout(500)
        return page.evaluate(shown)

    assert wait_until(deliver_and_look, what="a push", seconds=20) == "You have a new match"
