# Run this cell first. On Colab it installs the kit; anywhere else it does nothing.
def set_up_colab(checks, kit_url):
    import importlib.metadata
    import io
    import pathlib
    import subprocess
    import sys
    import tempfile
    import urllib.request
    import zipfile

    if "google.colab" not in sys.modules or any(importlib.metadata.distributions(name=checks)):
        return
    kit = None
    if kit_url:
        try:
            with urllib.request.urlopen(kit_url, timeout=60) as download:
                kit = zipfile.ZipFile(io.BytesIO(download.read()))
        except (OSError, zipfile.BadZipFile) as error:
            print(f"The kit could not be downloaded from {kit_url} ({error}).")
    if kit is None:
        from google.colab import files

        print("Choose the kit's zip file, as you got it from your course.")
        uploads = map(io.BytesIO, files.upload().values())
        kit = next((zipfile.ZipFile(file) for file in uploads if zipfile.is_zipfile(file)), None)
    with tempfile.TemporaryDirectory() as folder:
        if kit:
            kit.extractall(folder)
        wheel = next(pathlib.Path(folder).glob(f"**/wheels/{checks}-*.whl"), None)
        if wheel is None:
            print("That is not the zip of this assignment's kit. Run this cell again.")
            return
        install = [sys.executable, "-m", "pip", "install", "-q", "-r", "requirements.txt"]
        pip = subprocess.run(install, cwd=wheel.parents[1], capture_output=True, text=True)
    importlib.invalidate_caches()
    print(f"The kit could not be installed:\n{pip.stderr}" if pip.returncode else "Ready.")
