; What the installer and the launcher share. for_windows.py defines the names in capitals.

Unicode true
!ifndef NSIS_WIN32_MAKENSIS  ; NSIS for Windows comes with no 64-bit parts
  Target amd64-unicode
!endif
RequestExecutionLevel user
ManifestDPIAware true
Name "ML Studio"
OutFile "${OUT}"

!macro Describe WHAT
  VIProductVersion "${NUMBERS}"
  VIAddVersionKey /LANG=0 ProductName "ML Studio"
  VIAddVersionKey /LANG=0 FileDescription "${WHAT}"
  VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
  VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
  VIAddVersionKey /LANG=0 LegalCopyright "The ML Studio contributors"
!macroend
