; Installs for one user, with no administrator's rights. It exits with 2 when it cannot.

!include common.nsh
!if ${QUICK} == False
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif
AllowSkipFiles off
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\mlstudio"
!define CLASSES "Software\Classes"
!define SCENE "mlstudio.scene"
!define PROGRAM "$INSTDIR\ML Studio.exe"
!define PYTHON "$INSTDIR\runtime\pythonw.exe"
!define UNINSTALLER "Uninstall ML Studio.exe"
!define SHORTCUT "$SMPROGRAMS\ML Studio.lnk"

!insertmacro Describe "ML Studio installer"
BrandingText "ML Studio ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\ML Studio"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PANEL}"
!define MUI_WELCOMEFINISHPAGE_BITMAP_STRETCH AspectFitHeight
!define MUI_WELCOMEPAGE_TEXT $(Welcome)
!define MUI_UNCONFIRMPAGE_TEXT_TOP $(Farewell)
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!define MUI_LANGDLL_WINDOWTITLE "ML Studio"
!define MUI_LANGDLL_INFO "Language / 语言 / 語言"
!define MUI_LANGDLL_ALLLANGUAGES
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE TradChinese
!insertmacro MUI_RESERVEFILE_LANGDLL
!include words.nsh

!macro Refuse WHY
  MessageBox MB_ICONSTOP "${WHY}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

; Windows lets nobody write to a library that a program has loaded.
!macro WaitUntilClosed FOLDER
  ${DoWhile} ${FileExists} "${FOLDER}\runtime\python3.dll"
    ClearErrors
    FileOpen $0 "${FOLDER}\runtime\python3.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${ElseIfNot} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(InUse) /SD IDCANCEL IDRETRY'
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro EditPath VERB
  ExecWait '"${PYTHON}" -I "$INSTDIR\runtime\user_path.py" ${VERB} "$INSTDIR\bin"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=500
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  !insertmacro MUI_LANGDLL_DISPLAY
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} 17763
  ${OrIfNot} ${RunningX64}
    !insertmacro Refuse $(TooOld)
  ${EndIf}
  ; NSIS passes over a /D that it cannot use, and would install in the usual place.
  System::Call "kernel32::GetCommandLineW() w .r0"
  ClearErrors
  ${WordFind} $0 "/D=" "E+1}" $1
  ${IfNot} ${Errors}
    StrCpy $2 $INSTDIR
    StrCpy $INSTDIR $1
    ${If} $INSTDIR != $2
      !insertmacro Refuse $(NotWritable)
    ${EndIf}
  ${EndIf}
FunctionEnd

Function un.onInit
  ReadRegStr $0 HKCU "${ENTRY}" WizardLanguage
  ${If} $0 != ""
    StrCpy $LANGUAGE $0
  ${EndIf}
FunctionEnd

Function Start
  Exec '"${PYTHON}" ${START}'
FunctionEnd

; The version in folder $1 removes itself, so that none of its files is mixed with ours.
Function RemoveEarlier
  ${If} ${FileExists} "$1\${UNINSTALLER}"
    !insertmacro WaitUntilClosed $1
    DetailPrint $(Replacing)
    ExecWait '"$1\${UNINSTALLER}" /S _?=$1'
    Delete "$1\${UNINSTALLER}"
    RMDir $1
  ${EndIf}
FunctionEnd

Section
  ; The new place must be usable before the earlier version goes.
  ${If} ${FileExists} "$INSTDIR\runtime\*.exe"
  ${AndIfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    !insertmacro Refuse $(Taken)
  ${EndIf}
  SetDetailsPrint none
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    !insertmacro Refuse $(NotWritable)
  ${EndIf}
  Delete $0
  SetDetailsPrint both

  ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
  Call RemoveEarlier
  StrCpy $1 $INSTDIR
  Call RemoveEarlier

  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"  ; first, so that half an installation can be removed
  SetDetailsPrint textonly
  File /r "${TREE}\*"
  SetDetailsPrint both

  ; Straight to the process that owns the window, so that it can be pinned to the taskbar.
  SetOutPath $PROFILE
  CreateShortcut "${SHORTCUT}" "${PYTHON}" "${START}" "${PROGRAM}" 0 SW_SHOWNORMAL "" $(Summary)
  WriteRegStr HKCU "${CLASSES}\.mlstudio" "" "${SCENE}"
  WriteRegStr HKCU "${CLASSES}\${SCENE}" "" $(Scene)
  WriteRegStr HKCU "${CLASSES}\${SCENE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${SCENE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes
  !insertmacro EditPath add

  WriteRegStr HKCU "${ENTRY}" DisplayName "ML Studio"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${ENTRY}" Publisher "The ML Studio contributors"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" WizardLanguage $LANGUAGE
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  !insertmacro EditPath remove
  Delete "${SHORTCUT}"
  ReadRegStr $0 HKCU "${CLASSES}\.mlstudio" ""
  ${If} $0 == "${SCENE}"
    DeleteRegKey HKCU "${CLASSES}\.mlstudio"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${SCENE}"
  !insertmacro AnnounceFileTypes
  SetDetailsPrint textonly
  !include "${REMOVALS}"
  SetDetailsPrint both
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
