"""Writes net.onnx, with a mistake that tracing makes of len(x)."""

import torch


class Net(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.qkv = torch.nn.Linear(8, 24)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        q, k, v = self.qkv(x).view(len(x), -1, 24).chunk(3, dim=-1)
        return (torch.softmax(q @ k.transpose(1, 2), dim=-1) @ v).reshape(x.shape)


torch.onnx.export(
    Net(),
    (torch.randn(1, 5, 8),),
    "net.onnx",
    input_names=["x"],
    dynamic_axes={"x": {0: "batch"}},
    dynamo=False,
    verbose=True,
)
