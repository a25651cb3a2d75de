"""Turns IBM's published Granite weights into the GGUF file that llama.cpp loads."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from arena.models.local.weights import Weights

# With 4-bit weights this model stops calling tools.
_QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def convert_granite(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(target / "model.gguf", "granite")
    _describe_model(writer, config)
    _describe_tokenizer(writer, source, config)
    _add_tensors(writer, Weights(source / "model.safetensors"), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _describe_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_pad_token_id(config["pad_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((source / "chat_template.jinja").read_text(encoding="utf-8"))


def _interleave_heads(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring pairs, where the published weights rotate halves."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _add_tensors(writer: gguf.GGUFWriter, weights: Weights, config: dict[str, Any]) -> None:
    def add(name: str, values: NDArray[np.float32]) -> None:
        if values.ndim == 1:
            writer.add_tensor(f"{name}.weight", values)
        else:
            packed = gguf.quantize(np.ascontiguousarray(values), _QUANTISATION)
            writer.add_tensor(f"{name}.weight", packed, raw_dtype=_QUANTISATION)

    add("token_embd", weights["model.embed_tokens.weight"])
    add("output_norm", weights["model.norm.weight"])
    for index in range(config["num_hidden_layers"]):
        layer, block = f"model.layers.{index}", f"blk.{index}"
        query = weights[f"{layer}.self_attn.q_proj.weight"]
        key = weights[f"{layer}.self_attn.k_proj.weight"]
        gate, up = np.split(weights[f"{layer}.shared_mlp.input_linear.weight"], 2)
        add(f"{block}.attn_norm", weights[f"{layer}.input_layernorm.weight"])
        add(f"{block}.attn_q", _interleave_heads(query, config["num_attention_heads"]))
        add(f"{block}.attn_k", _interleave_heads(key, config["num_key_value_heads"]))
        add(f"{block}.attn_v", weights[f"{layer}.self_attn.v_proj.weight"])
        add(f"{block}.attn_output", weights[f"{layer}.self_attn.o_proj.weight"])
        add(f"{block}.ffn_norm", weights[f"{layer}.post_attention_layernorm.weight"])
        add(f"{block}.ffn_gate", gate)
        add(f"{block}.ffn_up", up)
        add(f"{block}.ffn_down", weights[f"{layer}.shared_mlp.output_linear.weight"])
