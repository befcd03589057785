from django.urls import path, re_path

from players.devices.links import TOKEN
from profiles import my_page, offers
from profiles.accounts import account, devices, passkeys, recovery

MONTH = "(?P<year>20[0-9]{2})-(?P<month>0[1-9]|1[0-2])"


urlpatterns = [
    path("me/", my_page.me, name="me"),
    path("calendar/", my_page.calendar, name="calendar"),
    re_path(f"^calendar/{MONTH}/$", my_page.calendar, name="calendar"),
    path("me/skill/", my_page.ask_for_skill, name="ask_for_skill"),
    path("me/trophies/news/", my_page.trophy_news, name="trophy_news"),
    path("me/devices/", devices.device_list, name="devices"),
    path("me/devices/add/", devices.add, name="add_device"),
    re_path(f"^me/devices/add/(?P<token>{TOKEN})/$", devices.show_link, name="show_device_link"),
    path("me/devices/<int:number>/shut-out/", devices.shut_out, name="shut_device_out"),
    path("me/devices/<int:number>/let-in/", devices.let_in, name="let_device_in"),
    path("device/", devices.type_code, name="device_code"),
    path("device/<slug:secret>/", devices.open_link, name="device_link"),
    path("me/offer/", offers.offer, name="offer"),
    path("me/home-screen/", offers.home_screen, name="home_screen"),
    path("accounts/name/", account.change_name, name="change_name"),
    path("accounts/email/", account.change_email, name="account_email"),
    path("accounts/passkey/", passkeys.use, name="use_passkey"),
    path("accounts/passkey/options/", passkeys.options_to_use, name="options_to_use"),
    path("accounts/recover/", recovery.recover, name="recover"),
    path("me/devices/passkeys/", passkeys.save, name="save_passkey"),
    path("me/devices/passkeys/options/", passkeys.options_to_save, name="options_to_save"),
    path("me/devices/passkeys/<int:number>/let-in/", passkeys.let_in, name="let_in_passkey"),
    path("me/devices/passkeys/<int:number>/remove/", passkeys.remove, name="remove_passkey"),
    path("me/devices/recovery-code/", recovery.make_code, name="recovery_code"),
    path("privacy/listing/", account.set_listing, name="set_listing"),
    path("privacy/download/", account.download, name="download_data"),
    path("privacy/delete/", account.delete, name="delete_data"),
]
