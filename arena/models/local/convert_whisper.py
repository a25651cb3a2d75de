"""Turns OpenAI's published Whisper weights into an 8-bit CTranslate2 model."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from arena.models.local.weights import Weights


def convert_whisper(source: Path, target: Path) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_text(encoding="utf-8"))
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _Filler(Weights(source / "model.safetensors")).fill(spec)
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    vocabulary = sorted(ids, key=ids.__getitem__)
    timestamps = config["vocab_size"] - len(vocabulary)
    spec.register_vocabulary(vocabulary + [f"<|{step * 0.02:.2f}|>" for step in range(timestamps)])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Filler:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def fill(self, spec: Any) -> None:
        for side, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
            side.position_encodings.encodings = self._weights[f"{name}.embed_positions.weight"]
            self._norm(side.layer_norm, f"{name}.layer_norm")
            for index, layer in enumerate(side.layer):
                self._layer(layer, f"{name}.layers.{index}")
        self._linear(spec.encoder.conv1, "model.encoder.conv1")
        self._linear(spec.encoder.conv2, "model.encoder.conv2")
        spec.decoder.embeddings.weight = self._weights["model.decoder.embed_tokens.weight"]
        spec.decoder.projection.weight = spec.decoder.embeddings.weight

    def _layer(self, layer: Any, name: str) -> None:
        own = f"{name}.self_attn"
        self._norm(layer.self_attention.layer_norm, f"{own}_layer_norm")
        self._linear(layer.self_attention.linear[0], *(f"{own}.{part}_proj" for part in "qkv"))
        self._linear(layer.self_attention.linear[1], f"{own}.out_proj")
        cross = f"{name}.encoder_attn"
        if f"{cross}.q_proj.weight" in self._weights:
            self._norm(layer.attention.layer_norm, f"{cross}_layer_norm")
            self._linear(layer.attention.linear[0], f"{cross}.q_proj")
            self._linear(layer.attention.linear[1], f"{cross}.k_proj", f"{cross}.v_proj")
            self._linear(layer.attention.linear[2], f"{cross}.out_proj")
        self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        self._linear(layer.ffn.linear_0, f"{name}.fc1")
        self._linear(layer.ffn.linear_1, f"{name}.fc2")

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _linear(self, linear: Any, *names: str) -> None:
        """Stacks the named layers into one. Key projections have no bias, so theirs is zero."""
        matrices = [self._weights[f"{name}.weight"] for name in names]
        linear.weight = np.concatenate(matrices)
        linear.bias = np.concatenate(
            [
                self._weights[f"{name}.bias"]
                if f"{name}.bias" in self._weights
                else np.zeros(len(matrix), np.float32)
                for name, matrix in zip(names, matrices, strict=True)
            ]
        )
