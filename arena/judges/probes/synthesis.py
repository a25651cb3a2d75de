"""Speaks a take with Piper, and shapes it with Praat.

Nothing here uses arena.acoustics, so the acoustic judge is not marked by its own measurements.
"""

import functools
import re
from difflib import SequenceMatcher

import numpy as np
import parselmouth
import soxr
from parselmouth.praat import call, run

from arena.judges.probes.design import Take
from arena.judges.protocol import RATE, Samples
from arena.models.load import no_progress
from arena.models.local.piper import AlignedPiper, Phoneme
from arena.models.settings import english_voice

# A diphthong is one syllable, and so is a consonant that is marked as syllabic.
_SYLLABLE = re.compile("[ae\u0254]\u026a|[ao]\u028a|[aeiouæɐ\u0251ɒɔəɚɛɜ\u026aʊʌᵻ\u0329]")
_LEVEL_DB = -30
_MARGIN_SECONDS = 0.2
_PITCH_RANGE = (60, 500)
# A stressed word is higher, louder and longer.
_STRESS_SEMITONES = 4
_STRESS_DB = 6
_STRESS_LENGTH = 1.3
# A voice accents some words by itself, and none of those may rival the stressed one.
_OVER_THE_REST_DB = 3
_RAMP_SECONDS = 0.02
_REFERENCE = "This is how my voice sounds on an ordinary day."


class Speaker:
    def __init__(self, name: str) -> None:
        voice = english_voice(name)
        self._piper = AlignedPiper(voice, voice.file, no_progress)
        self._speak = functools.cache(self._piper.speak)

    def say(self, take: Take) -> Samples:
        # Praat places the pulses of unvoiced sounds at random.
        run("random_initializeWithSeedUnsafelyButPredictably (1)")
        sound, phonemes = self._spoken(take.text)
        if wanted := take.syllables_a_second:
            # Piper's own speed only comes near the wanted rate. Praat does the rest.
            sound, phonemes = self._spoken(take.text, 1.6 if wanted > _rate(phonemes) else 0.65)
            sound = _reshaped(sound, 0, sound.xmax, length=_rate(phonemes) / wanted)
        elif take.semitones is not None:
            own = 12 * np.log2(_median(sound) / _median(self._spoken(_REFERENCE)[0]))
            sound = _reshaped(sound, 0, sound.xmax, semitones=take.semitones - own)
        elif take.stressed:
            start, end = _find(self._piper.phonemes(take.stressed), phonemes)
            gain = max(_STRESS_DB, _OVER_THE_REST_DB - _lead_db(sound, start, end))
            edges = (start - _RAMP_SECONDS, start, end, end + _RAMP_SECONDS)
            sound.values *= 10 ** (np.interp(sound.xs(), edges, (0, 1, 1, 0)) * gain / 20)
            sound = _reshaped(sound, start, end, _STRESS_SEMITONES, _STRESS_LENGTH)
        samples = soxr.resample(sound.values[0], sound.sampling_frequency, RATE)
        samples *= 10 ** ((_LEVEL_DB + take.decibels) / 20) / np.sqrt(np.mean(samples**2))
        return np.pad(samples, round(_MARGIN_SECONDS * RATE)).astype(np.float32)

    def _spoken(self, text: str, speed: float = 1) -> tuple[parselmouth.Sound, list[Phoneme]]:
        samples, phonemes = self._speak(text, speed)
        return parselmouth.Sound(samples.astype(np.float64), self._piper.rate), phonemes


def _rate(phonemes: list[Phoneme]) -> float:
    """Syllables a second, from the first sound to the last."""
    sounds = [phoneme for phoneme in phonemes if phoneme.symbol.isalpha()]
    syllables = _SYLLABLE.findall("".join(phoneme.symbol for phoneme in phonemes))
    return len(syllables) / (sounds[-1].end - sounds[0].start)


def _median(sound: parselmouth.Sound) -> float:
    hertz = sound.to_pitch(None, *_PITCH_RANGE).selected_array["frequency"]
    return float(np.median(hertz[hertz > 0]))


def _lead_db(sound: parselmouth.Sound, start: float, end: float) -> float:
    """By how much this stretch's peak exceeds that of the rest."""
    intensity = sound.to_intensity()
    inside = (intensity.xs() >= start) & (intensity.xs() <= end)
    return float(intensity.values[0][inside].max() - intensity.values[0][~inside].max())


def _find(word: str, phonemes: list[Phoneme]) -> tuple[float, float]:
    """When the word sounds. Its neighbours can change its phonemes a little."""
    spelt = "".join(phoneme.symbol for phoneme in phonemes)
    found = max(
        re.finditer(r"[^\s^$.,]+", spelt), key=lambda m: SequenceMatcher(None, m[0], word).ratio()
    )
    return phonemes[found.start()].start, phonemes[found.end() - 1].end


def _reshaped(
    sound: parselmouth.Sound, start: float, end: float, semitones: float = 0, length: float = 1
) -> parselmouth.Sound:
    """Overlap-add changes pitch and length apart from each other, and keeps the formants."""
    manipulation = call(sound, "To Manipulation", 0.01, *_PITCH_RANGE)
    pitch = call(manipulation, "Extract pitch tier")
    call(pitch, "Multiply frequencies", start, end, 2 ** (semitones / 12))
    call([pitch, manipulation], "Replace pitch tier")
    lengths = call("Create DurationTier", "lengths", 0, sound.xmax)
    for time, factor in ((start - 1e-3, 1), (start, length), (end, length), (end + 1e-3, 1)):
        call(lengths, "Add point", time, factor)
    call([lengths, manipulation], "Replace duration tier")
    reshaped: parselmouth.Sound = call(manipulation, "Get resynthesis (overlap-add)")
    return reshaped
