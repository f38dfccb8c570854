"""Fine-tunes a small transformer on the labelled comments, and has it score the unlabelled ones.

Reads `examples.jsonl` in the given folder, and writes `teacher.json` there: logits by comment id.
"""

import json
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerBase, get_linear_schedule_with_warmup

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_COMMENT_TOKENS = 68
MAX_CODE_TOKENS = 28
# The rest of the model would cost a third of the time.
LAYERS = 4
EPOCHS = 2
BATCH = 16
LEARNING_RATE = 1.5e-4
HEAD_LEARNING_RATE = 1e-3
WARM_UP_SHARE = 0.06


@dataclass
class Encoded:
    example: dict[str, Any]
    comment: list[int]
    code: list[int]

    def __len__(self) -> int:
        return len(self.comment) + len(self.code)


def split_names(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)


def encode(example: dict[str, Any], tokenizer: PreTrainedTokenizerBase) -> Encoded:
    # Ruled lines and the code's punctuation would fill the input with one token for each character.
    comment = re.sub(r"(\W)\1{2,}", r"\1\1\1", split_names(f"{example['form']} {example['body']}"))
    code = re.sub(r"[^\w={]+", " ", split_names(example["code"]))
    return Encoded(
        example,
        tokenizer.encode(comment, truncation=True, max_length=MAX_COMMENT_TOKENS),
        tokenizer.encode(code, truncation=True, max_length=MAX_CODE_TOKENS)[1:],
    )


def padded(rows: list[list[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


class Teacher(nn.Module):
    def __init__(self, questions: int) -> None:
        super().__init__()
        # On a CPU, dropout would take a third of the time.
        self.encoder = AutoModel.from_pretrained(MODEL, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        del self.encoder.encoder.layer[LAYERS:]
        self.encoder.get_input_embeddings().requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.mark_of_shared = nn.Parameter(torch.randn(width) * 0.02)
        self.head = nn.Linear(width, questions)

    def forward(self, batch: list[Encoded]) -> Tensor:
        tokens = padded([one.comment + one.code for one in batch])
        is_code = padded([[0] * len(one.comment) + [1] * len(one.code) for one in batch])
        is_shared = padded(
            [[int(token in one.comment and token in one.code) for token in one.comment + one.code] for one in batch]
        )
        is_token = tokens != 0
        embedded = self.encoder.get_input_embeddings()(tokens) + is_shared.unsqueeze(2) * self.mark_of_shared
        states = self.encoder(inputs_embeds=embedded, token_type_ids=is_code, attention_mask=is_token).last_hidden_state
        is_comment = (is_token & (is_code == 0)).unsqueeze(2)
        return self.head((states * is_comment).sum(1) / is_comment.sum(1))


def batches_of_like_length(encoded: list[Encoded]) -> list[list[Encoded]]:
    ordered = sorted(encoded, key=lambda one: len(one) + random.uniform(0, 6))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    random.shuffle(batches)
    return batches


def loss_of(logits: Tensor, batch: list[Encoded]) -> Tensor:
    targets = torch.tensor([[target or 0.0 for target in one.example["targets"]] for one in batch])
    applies = torch.tensor([[target is not None for target in one.example["targets"]] for one in batch])
    return nn.functional.binary_cross_entropy_with_logits(logits, targets, weight=applies.float())


def fine_tune(labelled: list[Encoded]) -> Teacher:
    teacher = Teacher(len(labelled[0].example["targets"])).train()
    batches = [batch for _ in range(EPOCHS) for batch in batches_of_like_length(labelled)]
    new_parameters = {"params": [teacher.mark_of_shared, *teacher.head.parameters()], "lr": HEAD_LEARNING_RATE}
    optimizer = torch.optim.AdamW([{"params": teacher.encoder.parameters()}, new_parameters], LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, int(WARM_UP_SHARE * len(batches)), len(batches))
    for step, batch in enumerate(batches):
        loss = loss_of(teacher(batch), batch)
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            print(f"The teacher is at step {step} of {len(batches)}, with a loss of {loss.item():.3f}", flush=True)
    return teacher.eval()


@torch.inference_mode()
def score(teacher: Teacher, unlabelled: list[Encoded]) -> dict[str, list[float]]:
    logits: dict[str, list[float]] = {}
    for step, batch in enumerate(batches_of_like_length(unlabelled)):
        logits.update(zip((one.example["id"] for one in batch), teacher(batch).tolist(), strict=True))
        if step % 200 == 0:
            print(f"The teacher has scored {len(logits)} of {len(unlabelled)} comments", flush=True)
    return logits


def main(folder: Path) -> None:
    random.seed(1)
    torch.manual_seed(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    with (folder / "examples.jsonl").open(encoding="utf-8") as lines:
        encoded = [encode(json.loads(line), tokenizer) for line in lines]
    teacher = fine_tune([one for one in encoded if one.example["targets"]])
    logits = score(teacher, [one for one in encoded if not one.example["targets"]])
    (folder / "teacher.json").write_text(json.dumps(logits), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
