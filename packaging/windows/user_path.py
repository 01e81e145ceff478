"""user_path.py add|remove FOLDER: edit the user's PATH, which may be too long for NSIS to hold."""

import sys
import winreg

verb, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    entries = [entry for entry in path.split(";") if path and entry.lower() != folder.lower()]
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries + [folder] * (verb == "add")))
