"""Drives the participant's page in the system's Firefox, which Playwright cannot."""

import base64
import contextlib
import os
import shutil
import statistics
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

from arena.agents.protocol import RELAY_RATE
from tests.support.server import wait_for
from tests.support.services import running

_PREFERENCES = {
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "network.proxy.type": 0,
}


@contextlib.contextmanager
def firefox(url, folder):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.accept_insecure_certs = shutil.which("firefox-esr"), True
    options.add_argument("-headless")
    for name, value in _PREFERENCES.items():
        options.set_preference(name, value)
    # Without a sound card, its audio would not run.
    plug = f"module-native-protocol-unix socket={folder}/sound auth-anonymous=1"
    sound = ["pulseaudio", "-n", "--exit-idle-time=-1", "-L", "module-null-sink", "-L", plug]
    home = os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    # With the driver's path, Selenium downloads nothing.
    service = webdriver.FirefoxService(
        shutil.which("geckodriver"), env=home | {"PULSE_SERVER": f"unix:{folder}/sound"}
    )
    with (
        running(sound, folder / "sound.log", env=home),
        webdriver.Firefox(options, service) as driver,
    ):
        driver.get(url)
        driver.execute_script((Path(__file__).parent / "microphone.js").read_text())
        yield Page(driver)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def press(self, name):
        def shown():
            named = f"//*[self::button or self::label][normalize-space() = '{name}']"
            found = self.driver.find_elements(By.XPATH, named)
            return [one for one in found if one.is_displayed() and one.is_enabled()]

        wait_for(shown)[0].click()

    def reaches(self, step):
        main = self.driver.find_element(By.TAG_NAME, "main")
        wait_for(lambda: main.get_attribute("data-step") == step)

    def say(self, pcm):
        sound = base64.b64encode(pcm).decode()
        self.driver.execute_script("return caller.say(...arguments)", sound, RELAY_RATE)

    def hears(self):
        """Waits until the page has played sound and stopped. Gives its main frequency."""
        wait_for(lambda: self.driver.execute_script("return caller.heard.length") > 2)
        heard = []
        while more := self.driver.execute_script("return caller.heard.splice(0)"):
            heard += more
            time.sleep(0.9)
        return statistics.median(heard)

    def screenshot(self, name):
        if folder := os.environ.get("ARENA_SCREENSHOTS"):
            self.driver.save_screenshot(Path(folder) / f"{name}.png")
