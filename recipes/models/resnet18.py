"""Write ResNet-18, an input and PyTorch's result into the current folder, for check.py.

The weights are timm/resnet18.a1_in1k: Ross Wightman's PyTorch Image Models, Apache 2.0.
"""

import timm
import torch


def main() -> None:
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    image = torch.randn(1, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    torch.export.save(torch.export.export(model, (image,)), "model.pt2")
    image.numpy().tofile("inputs.bin")
    model(image).detach().numpy().tofile("expected.bin")


if __name__ == "__main__":
    main()
